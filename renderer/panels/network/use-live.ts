import { useEffect } from 'react';
import type { ResultOf } from '../../../shared/dashboard/protocol.ts';
import { useEngine } from '../../engine/context.tsx';
import { useRequest } from '../../engine/use-request.ts';

/** The engine's list of mocks or secrets, fetched again whenever it changes. */
export function useLive<Area extends 'mocks' | 'vault'>(area: Area): ResultOf<`${Area}.list`> | undefined {
  const { link } = useEngine();
  const { data, reload } = useRequest<'mocks.list' | 'vault.list'>(`${area}.list`, undefined);
  useEffect(() => link.on(`${area}.changed`, reload), [link, area, reload]);
  return data as ResultOf<`${Area}.list`> | undefined;
}
