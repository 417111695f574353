import { noop } from '../../modules/host.ts';
import { imageWidget } from '../../ui/widgets/image.ts';
import type { Library } from '../library.ts';

const expoImageView = imageWidget({
  fit: (view) => view.props.contentFit,
  started: (ui, view) => ui.send(view, 'topLoadStart'),
  loaded(ui, view, url, size) {
    ui.send(view, 'topLoad', { cacheType: 'none', source: { url, ...size, mediaType: null, isAnimated: false } });
    ui.send(view, 'topDisplay');
  },
  failed: (ui, view, error) => ui.send(view, 'topError', { error }),
});

const expoImage: Library = {
  package: 'expo-image',
  versions: '*',
  widgets: { ViewManagerAdapter_ExpoImage: expoImageView },
  expoModules({ js, ui }, { expo }) {
    class Image extends expo.SharedRef {
      readonly nativeRefType = 'image';
    }
    const isLoaded = (uri: string) =>
      ui.images.size(uri).then(
        () => true,
        () => false,
      );
    return {
      ExpoImage: {
        Image,
        prefetch: (urls: string[]) => js.promise(async () => (await Promise.all(urls.map(isLoaded))).every(Boolean)),
        loadAsync: ({ uri, scale = 1 }: { uri: string; scale?: number }) =>
          js.promise(async () => {
            const size = await ui.images.size(uri);
            const image = Object.assign(new Image(), { ...size, scale, isAnimated: false, mediaType: null });
            ui.images.shared.set(image.__expo_shared_object_id__, uri);
            return image;
          }),
        // The phone keeps no image on disk.
        getCachePathAsync: () => js.resolved(null),
        clearMemoryCache: () => js.resolved(true),
        clearDiskCache: () => js.resolved(true),
      },
    };
  },
};

const fastImageView = imageWidget({
  fit: (view) => view.props.resizeMode,
  started: (ui, view) => ui.send(view, 'topFastImageLoadStart'),
  loaded(ui, view, _uri, size) {
    ui.send(view, 'topFastImageLoad', size);
    ui.send(view, 'topFastImageLoadEnd', { ok: true, ...size });
  },
  failed(ui, view, error) {
    ui.send(view, 'topFastImageError', { error });
    ui.send(view, 'topFastImageLoadEnd', { ok: false, error });
  },
});

const fastImage = (name: string): Library => ({
  package: name,
  versions: '8',
  widgets: { FastImageView: fastImageView },
  modules({ js, ui }) {
    const load = ({ uri = '' }: { uri?: string }) =>
      ui.images.size(uri).then(
        (size) => ({ ok: true, ...size }),
        ({ message }: Error) => ({ ok: false, error: message }),
      );
    const module = {
      preload: (sources: { uri?: string }[]) => js.promise(async () => js.copy(await Promise.all(sources.map(load)))),
      clearMemoryCache: () => js.promise(noop),
      clearDiskCache: () => js.promise(noop),
    };
    return { FastImageView: module, FastImageViewModule: module };
  },
});

export const imageLibraries: Library[] = [
  expoImage,
  fastImage('react-native-fast-image'),
  fastImage('@d11/react-native-fast-image'),
];
