import type { ProfileApi } from '../../../shared/probe/flows.ts';
import type { Authorship } from '../components/authorship.ts';
import type { ProbeContext } from '../context.ts';
import { describeControls } from './controls.ts';
import { findSpinners, isUnmounted } from './health.ts';
import { RenderRecorder } from './renders.ts';

export function createProfile(context: ProbeContext, authorship: Authorship): ProfileApi {
  const { react } = context;
  const recorder = new RenderRecorder(react, authorship);
  context.hooks.whenTakenOut(() => recorder.markIncomplete());
  return {
    startProfile: () => recorder.start(),
    takeProfile: (stop) => recorder.take(stop),
    findSpinners: () => findSpinners(context),
    isUnmounted: () => isUnmounted(context),
    describeControls: (keys) => describeControls(context, keys),
  };
}
