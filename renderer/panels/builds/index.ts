import type { ComponentType } from 'react';
import { BuildBanner } from './build-banner.tsx';
import './builds.css';

/** Builds have no panel of their own. */
export const buildBanners: ComponentType[] = [BuildBanner];
