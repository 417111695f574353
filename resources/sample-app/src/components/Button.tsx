import { Pressable, StyleSheet, Text } from 'react-native';
import { colours } from '../theme';

interface Props {
  title: string;
  testID: string;
  onPress: () => void;
  quiet?: boolean;
  disabled?: boolean;
}

export function Button({ title, quiet, ...pressable }: Props) {
  return (
    <Pressable
      {...pressable}
      accessibilityRole="button"
      style={[styles.button, quiet && styles.quiet, pressable.disabled && styles.disabled]}
    >
      <Text style={[styles.title, quiet && styles.quietTitle]}>{title}</Text>
    </Pressable>
  );
}

const styles = StyleSheet.create({
  button: { alignItems: 'center', padding: 15, borderRadius: 14, backgroundColor: colours.accent },
  quiet: { backgroundColor: '#dcecea' },
  disabled: { opacity: 0.45 },
  title: { fontSize: 17, fontWeight: '500', color: '#ffffff' },
  quietTitle: { color: colours.accent },
});
