import { StyleSheet } from 'react-native';

export const colours = {
  page: '#f6f5f2',
  card: '#ffffff',
  ink: '#1c1917',
  muted: '#78716c',
  line: '#e7e5e4',
  accent: '#0f766e',
  danger: '#b91c1c',
};

export const money = (amount: number) => `$${amount.toFixed(2)}`;

export const common = StyleSheet.create({
  page: { flex: 1, padding: 20, paddingBottom: 40, gap: 14, backgroundColor: colours.page },
  card: {
    flexDirection: 'row',
    alignItems: 'center',
    gap: 14,
    padding: 14,
    borderRadius: 16,
    backgroundColor: colours.card,
  },
  title: { fontSize: 28, fontWeight: '700', color: colours.ink },
  strong: { fontSize: 17, fontWeight: '500', color: colours.ink },
  muted: { fontSize: 15, color: colours.muted },
  error: { fontSize: 15, color: colours.danger },
  grow: { flex: 1 },
});
