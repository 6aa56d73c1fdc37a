// What the Go side gives the page. data.go describes the fields.

export interface Cost {
  sentBytes: number;
  requests: number;
  gpuBytes: number;
}

export interface Texture {
  width: number;
  height: number;
  format: string;
  colorSpace: string;
  mipmap: boolean;
  autoCompression?: { use: string; psnr?: number; maxError: number; meanAngle?: number; reason?: string };
}

export interface Change {
  sort: 'added' | 'changed' | 'retyped' | 'removed';
  causes?: string[];
  from?: string;
  was?: string;
  bytesBefore?: number;
}

export interface Asset {
  guid: string;
  kind: string;
  name: string;
  path: string;
  uses?: number[];
  bytes: number;
  sharedBytes?: number;
  gpuBytes?: number;
  cost?: Cost;
  costBefore?: Cost;
  isImported?: boolean;
  isLevel?: boolean;
  unused?: boolean;
  copies?: number;
  encoding?: string;
  texture?: Texture;
  thumbnail?: number;
  change?: Change;
  lifecycle?: 'missing' | 'failed';
  stamp?: string;
}

export type Severity = 'blocking' | 'warning' | 'info';

export interface Problem {
  severity: Severity;
  code: string;
  file?: string;
  line?: number;
  message: string;
  hint?: string;
  guid?: string;
}

export interface Data {
  target: string;
  profile?: string;
  totalBytes: number;
  indexBytes: number;
  sentBytes?: number;
  sentIsEstimate?: boolean;
  assets: Asset[];
  thumbnails?: string[];
  unpictured?: number;
  checks?: { name: string; ok: boolean; summary: string }[];
  problems: Problem[];
  problemCounts: Partial<Record<Severity, number>>;
  patch?: { bytes: number; sentBytes: number; sentIsEstimate?: boolean; isUpperBound?: boolean };
  server?: { binding: { scopeId: string; generation: number; status: string } };
}
