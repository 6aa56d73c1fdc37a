// The tree of kinds, folders and files that the map draws and that the reader walks down.
import { totalBytes } from './catalog';
import type { Asset } from './data';
import { type Choice, chosen } from './state';

/** A place in the tree. Either part may be empty. */
export interface Place {
  kind: string;
  /** A folder, or a source file. */
  in: string;
}

/** A group is a kind, a folder or a file, which has a place, or else one asset. */
export interface Group {
  label: string;
  bytes: number;
  assets: Asset[];
  place?: Place;
}

export const chosenPlace = (): Place => ({ kind: chosen('kind'), in: chosen('in') });

export const choiceOf = (place: Place, rest = 0): Choice => ({ ...place, rest: rest ? String(rest) : '' });

export function isAt(asset: Asset, place: Place): boolean {
  const isWithin = !place.in || asset.path === place.in || asset.path.startsWith(`${place.in}/`);
  return isWithin && (!place.kind || asset.kind === place.kind);
}

/** Divides the assets at a place into the groups just below it, largest first. */
export function groupsAt(place: Place, assets: Asset[]): Group[] {
  const isByKind = chosen('by') === 'kind' && !place.kind;
  const start = place.in ? place.in.length + 1 : 0;
  const nextStep = (asset: Asset) => {
    const end = asset.path.indexOf('/', start + 1);
    return asset.path.slice(start, end < 0 ? undefined : end);
  };
  // An asset that has no step left is a group of its own.
  const divided = Map.groupBy(assets, (asset) => (isByKind ? asset.kind : nextStep(asset) || asset));
  const groups = [...divided].map(([step, members]): Group => {
    const group = { bytes: totalBytes(members), assets: members };
    if (typeof step !== 'string') return { ...group, label: step.name };
    if (isByKind) return { ...group, label: step, place: { ...place, kind: step } };
    const path = members[0]?.path.slice(0, start + step.length) ?? '';
    const isLoneAsset = members.length === 1 && members[0]?.path === path;
    return { ...group, label: step, place: isLoneAsset ? undefined : { ...place, in: path } };
  });
  // Equal groups must keep one order however the table is sorted, since a link counts them.
  const identity = (group: Group) => (group.place ? group.label : (group.assets[0]?.guid ?? ''));
  return groups.sort((a, b) => b.bytes - a.bytes || (identity(a) < identity(b) ? -1 : 1));
}
