import { View } from 'react-native';

/** A product picture, drawn with views so that the app needs no assets. */
export function Glass({ colour, size }: { colour: string; size: number }) {
  return (
    <View
      style={{
        width: size,
        height: size,
        borderRadius: size / 4,
        backgroundColor: `${colour}26`,
        alignItems: 'center',
        justifyContent: 'center',
      }}
    >
      <View
        style={{
          width: size * 0.42,
          height: size * 0.58,
          borderRadius: size / 9,
          backgroundColor: colour,
          padding: size / 14,
        }}
      >
        <View style={{ width: size / 16, height: size * 0.3, borderRadius: size, backgroundColor: '#ffffff99' }} />
      </View>
    </View>
  );
}
