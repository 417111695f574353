import { asyncMethods, coded } from '../../modules/host.ts';
import type { Library } from '../library.ts';
import { expoPermissionMethods, isGranted } from './permissions.ts';
import { watch } from './watch.ts';

const [FINE, COARSE] = ['ACCESS_FINE_LOCATION', 'ACCESS_COARSE_LOCATION'];

/** The phone is nowhere until it is given a place. */
export const expoLocation: Library = {
  package: 'expo-location',
  versions: '>=18',
  expoModules(run, linked) {
    const watchers = new Set<number>();
    const precision = () => ({
      android: { accuracy: isGranted(run, FINE) ? 'fine' : isGranted(run, COARSE) ? 'coarse' : 'none' },
    });
    const isAllowed = () => precision().android.accuracy !== 'none';
    function position() {
      if (!isAllowed()) throw coded('ERR_LOCATION_UNAUTHORIZED', 'The app has no permission to read the location.');
      const { location } = run.ui.handset.config;
      if (!location) return null;
      const { time, ...place } = location;
      return {
        coords: { ...place, altitude: 0, altitudeAccuracy: 0, heading: 0, speed: 0 },
        timestamp: time,
        mocked: true,
      };
    }
    function report(watchId: number): void {
      const location = isAllowed() && position();
      if (location) linked.emitExpo('ExpoLocation', 'Expo.locationChanged', { watchId, location });
    }
    watch(
      run,
      ({ location }) => location,
      () => watchers.forEach(report),
    );
    return {
      ExpoLocation: {
        ...expoPermissionMethods(run, '', [FINE, COARSE], precision),
        ...expoPermissionMethods(run, 'Foreground', [FINE, COARSE], precision),
        ...expoPermissionMethods(run, 'Background', ['ACCESS_BACKGROUND_LOCATION']),
        ...asyncMethods(run.js, {
          getLastKnownPositionAsync: position,
          getCurrentPositionAsync() {
            const hint = 'The virtual phone has no location yet. Give it one with manage_device {action: "location"}.';
            return position() ?? Promise.reject(coded('ERR_CURRENT_LOCATION_IS_UNAVAILABLE', hint));
          },
          watchPositionImplAsync(watchId: number) {
            position();
            watchers.add(watchId);
            report(watchId);
          },
          removeWatchAsync: (watchId: number) => void watchers.delete(watchId),
          hasServicesEnabledAsync: () => true,
          hasStartedLocationUpdatesAsync: () => false,
          hasStartedGeofencingAsync: () => false,
          getProviderStatusAsync: () => ({
            locationServicesEnabled: true,
            backgroundModeEnabled: true,
            gpsAvailable: true,
            networkAvailable: false,
            passiveAvailable: true,
          }),
        }),
      },
    };
  },
};
