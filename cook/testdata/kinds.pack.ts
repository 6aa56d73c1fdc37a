import { AssetGuid } from '@forgeax/engine/pack/guid';
import { definePack, definePackageId } from '@forgeax/engine/pack/source';
import { ok } from '@forgeax/engine/types';

const packageId = definePackageId('0190a000-0000-7000-8000-000000000001');
const guid = (key: string) => AssetGuid.derive(packageId, key);
const text = (key: string) => AssetGuid.format(guid(key));
const position = new Float32Array([0, 0, 0, Math.cos(1), Math.sin(1), 0, 0, 2 ** 0.5, Math.exp(0.3)]);
const renderers = [{ kind: 'billboard', material: text('material') }];

export default definePack({
  schemaVersion: '2.0.0',
  packageId,
  sceneComponents: [
    { name: 'MeshFilter', fields: { assetHandle: 'shared<MeshAsset>' } },
    { name: 'ChildOf', fields: { parent: 'entity' } },
  ],
  build: () =>
    ok({
      'mesh/crate': {
        kind: 'mesh',
        attributes: { position },
        indices: new Uint16Array([0, 1, 2]),
        materialSlots: [{ slotName: 'Wood', defaultMaterial: guid('material') }],
      },
      material: {
        kind: 'material',
        passes: [{ name: 'Forward', program: { module: 'forgeax::default-unlit' } }],
        values: { baseColorTexture: { texture: guid('texture'), sampler: guid('sampler') } },
      },
      scene: {
        kind: 'scene',
        entities: {
          crate: { components: { MeshFilter: { assetHandle: guid('mesh/crate') } } },
          lid: { components: { ChildOf: { parent: 'crate' } } },
        },
      },
      texture: {
        kind: 'texture',
        shape: { viewDimension: '2d', extent: { width: 2, height: 1 } },
        format: 'rgba8unorm-srgb',
        colorSpace: 'srgb',
        mips: { kind: 'none' },
        data: new Uint8Array([9, 1, 2, 3, 4, 5, 6, 7, 8]).subarray(1),
      },
      equirect: {
        kind: 'equirect',
        width: 2,
        height: 1,
        format: 'rgba16float',
        colorSpace: 'linear',
        data: new Uint16Array(8).fill(0x3c00),
      },
      sampler: { kind: 'sampler', magFilter: 'linear' },
      font: {
        kind: 'font',
        atlas: guid('texture'),
        sampler: guid('sampler'),
        common: { lineHeight: 1, base: 1, distanceRange: 4, pxRange: 4, atlasWidth: 2, atlasHeight: 1 },
        glyphs: {
          65: { advance: 1, bearingX: 0, bearingY: 0, size: { w: 1, h: 1 }, region: { x: 0, y: 0, w: 1, h: 1 } },
        },
      },
      'render-pipeline': { kind: 'render-pipeline', pipelineId: 'forgeax::standard', renderPath: 'forward' },
      tileset: {
        kind: 'tileset',
        atlases: [guid('texture')],
        ...{ tileWidth: 1, tileHeight: 1, columns: 2, rows: 1 },
        regions: [{ x: 0, y: 0, width: 1, height: 1 }],
        tiles: [{ regionIndex: 0 }],
      },
      video: { kind: 'video', url: 'https://example.com/intro.webm' },
      skeleton: {
        kind: 'skeleton',
        jointCount: 1,
        inverseBindMatrices: new Float32Array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]),
      },
      skin: { kind: 'skin', skeletonGuid: guid('skeleton'), jointPaths: ['Root/Hip'] },
      'animation-clip': {
        kind: 'animation-clip',
        duration: 1,
        channels: [
          {
            targetId: 'a95da0ec669189f98273e8f86d8ad9f2',
            property: 'translation',
            sampler: {
              input: new Float32Array([0, 1]),
              output: new Float32Array([0, 0, 0, 0, 0.5, 0]),
              interpolation: 'LINEAR',
            },
          },
        ],
      },
      'animation-graph': {
        kind: 'animation-graph',
        root: 0,
        nodes: [{ type: 'clip', clip: guid('animation-clip'), weight: 1 }],
      },
      audio: { kind: 'audio', mediaType: 'audio/wav', sourceKey: 'beep', bytes: new TextEncoder().encode('RIFF é') },
      'particle-effect': {
        kind: 'particle-effect',
        schemaVersion: 3,
        emitters: [{ id: 'spark', capacity: 8 }],
        program: { format: 'forgeax-vfx-program-4', emitters: [{ id: 'spark', capacity: 8, wgsl: '', renderers }] },
      },
      'ies-profile': { kind: 'ies-profile', data: new Uint8Array(new Uint16Array(32768).fill(0x3c00).buffer) },
    }),
});
