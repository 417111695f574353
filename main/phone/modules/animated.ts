import { noops, type ModuleHost, type NativeModules } from './host.ts';

interface AnimationConfig {
  toValue?: number;
  frames?: number[];
  iterations?: number;
}

const SPRING_FRAMES = 18;

/** Native-driver animations draw no frames: each waits out its duration and then reports its end value. */
export function animatedModules({ js }: ModuleHost): NativeModules {
  const values = new Map<number, number | undefined>();
  const running = new Map<number, (finished: boolean) => void>();
  return {
    NativeAnimatedModule: {
      ...noops(
        'startOperationBatch',
        'finishOperationBatch',
        'updateAnimatedNodeConfig',
        'startListeningToAnimatedNodeValue',
        'stopListeningToAnimatedNodeValue',
        'connectAnimatedNodes',
        'disconnectAnimatedNodes',
        'setAnimatedNodeOffset',
        'flattenAnimatedNodeOffset',
        'extractAnimatedNodeOffset',
        'connectAnimatedNodeToView',
        'disconnectAnimatedNodeFromView',
        'restoreDefaultValues',
        'addAnimatedEventToView',
        'removeAnimatedEventFromView',
      ),
      createAnimatedNode: (tag: number, config: { value?: number }) => void values.set(tag, config.value),
      setAnimatedNodeValue: (tag: number, value: number) => void values.set(tag, value),
      dropAnimatedNode: (tag: number) => void values.delete(tag),
      getValue: (tag: number, callback: (value?: number) => void) => js.post(() => callback(values.get(tag))),
      startAnimatingNode(
        id: number,
        tag: number,
        { toValue, frames, iterations }: AnimationConfig,
        done: (result: object) => void,
      ) {
        const end = (finished: boolean) => {
          if (!running.delete(id)) return;
          if (finished && toValue !== undefined) values.set(tag, toValue);
          done({ finished, value: values.get(tag) });
        };
        running.set(id, end);
        if (iterations !== -1) js.schedule(() => end(true), ((frames?.length ?? SPRING_FRAMES) * 1000) / 60);
      },
      stopAnimation: (id: number) => js.post(() => running.get(id)?.(false)),
    },
  };
}
