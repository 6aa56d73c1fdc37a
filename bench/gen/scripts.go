package main

import "fmt"

const gridHelper = `export function grid(cells: number, height: (x: number, z: number) => number) {
  const side = cells + 1;
  const position = new Float32Array(side * side * 3);
  const indices: number[] = [];
  for (let i = 0; i < side * side; i++) {
    const [x, z] = [i % side, Math.floor(i / side)];
    position.set([x, height(x, z), z], 3 * i);
    if (x < cells && z < cells) indices.push(i, i + side, i + 1, i + 1, i + side, i + side + 1);
  }
  return { kind: 'mesh', attributes: { position }, indices: new Uint16Array(indices) };
}
`

const terrainScript = `import { AssetGuid } from '@forgeax/engine/pack/guid';
import { definePack, definePackageId } from '@forgeax/engine/pack/source';
import { ok } from '@forgeax/engine/types';
import { grid } from './grid';

export default definePack({
  schemaVersion: '2.0.0',
  packageId: definePackageId('%s'),
  sceneComponents: [
    { name: 'MeshFilter', fields: { assetHandle: 'shared<MeshAsset>' } },
    { name: 'MeshRenderer', fields: { materials: 'array<shared<MaterialAsset>>' } },
  ],
  build: ({ packageId }) =>
    ok({
      mesh: grid(16, (x, z) => Math.sin(x + %d) * Math.cos(z)),
      material: {
        kind: 'material',
        passes: [{ name: 'Forward', program: { module: 'forgeax::default-standard-pbr' } }],
        values: { roughness: 0.5 },
      },
      scene: {
        kind: 'scene',
        entities: {
          ground: {
            components: {
              MeshFilter: { assetHandle: AssetGuid.derive(packageId, 'mesh') },
              MeshRenderer: { materials: [AssetGuid.derive(packageId, 'material')] },
            },
          },
        },
      },
    }),
});
`

// scripts each make a mesh of 289 vertices, a material and a scene, with one shared helper.
func scripts(dir string, n, seed int) {
	writeFile(dir+"/grid.ts", []byte(gridHelper))
	for i := range n {
		script := fmt.Appendf(nil, terrainScript, guid("script %d", i), seed+i)
		writeFile(fmt.Sprintf("%s/s%04d.pack.ts", dir, i), script)
	}
}
