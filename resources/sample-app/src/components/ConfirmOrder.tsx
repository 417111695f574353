import { Modal, StyleSheet, Text, View } from 'react-native';
import { colours, common, money } from '../theme';
import { Button } from './Button';

interface Props {
  total: number;
  onConfirm: () => void;
  onCancel: () => void;
}

export function ConfirmOrder({ total, onConfirm, onCancel }: Props) {
  return (
    <Modal transparent onRequestClose={onCancel}>
      <View style={styles.backdrop}>
        <View style={styles.sheet}>
          <Text style={common.title}>Place this order?</Text>
          <Text style={common.muted}>You will pay {money(total)}.</Text>
          <Button testID="place-order" title="Place order" onPress={onConfirm} />
          <Button quiet testID="cancel-order" title="Not yet" onPress={onCancel} />
        </View>
      </View>
    </Modal>
  );
}

const styles = StyleSheet.create({
  backdrop: { flex: 1, justifyContent: 'center', padding: 24, backgroundColor: '#00000080' },
  sheet: { gap: 14, padding: 22, borderRadius: 22, backgroundColor: colours.card },
});
