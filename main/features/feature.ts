import type { z } from 'zod';
import type { Lifetime } from '../base/lifetime.ts';
import type { Tool } from '../calls/tool.ts';
import type { Channel } from '../server/dashboard/viewer.ts';

/** One folder of `main/features`. `engine.ts` creates it, and hands it only what `create` asks for. */
export interface Feature<Needs, Services> {
  /** Constants, so that they can be listed with no engine. */
  tools: readonly Tool<z.ZodObject, unknown, Services>[];
  /** Builds the feature's state, and returns all that its tools and its channel are handed. */
  create: (needs: Needs, lifetime: Lifetime) => Services;
  /** Its side of the dashboard. */
  channel?: Channel<Services>;
}

export const defineFeature = <Needs, Services>(
  feature: Omit<Feature<Needs, NoInfer<Services>>, 'create'> & Pick<Feature<Needs, Services>, 'create'>,
): Feature<Needs, Services> => feature;
