import { useState } from 'react';
import { ScrollView, Switch, Text, View } from 'react-native';
import { useDispatch } from 'react-redux';
import { request } from '../api';
import { Button } from '../components/Button';
import { ConfirmOrder } from '../components/ConfirmOrder';
import { Glass } from '../components/Glass';
import { emptied, giftWrapSet, totalOf, useShop } from '../store';
import { common, money } from '../theme';

export function CartScreen() {
  const dispatch = useDispatch();
  const token = useShop((state) => state.session.token);
  const { items, giftWrap } = useShop((state) => state.cart);
  const total = useShop(totalOf);
  const [isConfirming, setConfirming] = useState(false);
  const [outcome, setOutcome] = useState<{ text: string; failed?: boolean }>();

  async function placeOrder() {
    setConfirming(false);
    try {
      const body = { giftWrap, items: items.map(({ product, quantity }) => ({ id: product.id, quantity })) };
      const { order } = await request<{ order: { id: number } }>('/orders', { token, body });
      setOutcome({ text: `Order ${order.id} placed` });
      console.log('order placed', { id: order.id, total });
      dispatch(emptied());
    } catch (error) {
      setOutcome({ text: `The order failed: ${(error as Error).message}`, failed: true });
    }
  }

  return (
    <View style={common.page}>
      {outcome && <Text style={outcome.failed ? common.error : common.title}>{outcome.text}</Text>}
      <ScrollView contentContainerStyle={{ gap: 10 }}>
        {items.map(({ product, quantity }) => (
          <View key={product.id} style={common.card}>
            <Glass colour={product.colour} size={48} />
            <Text style={[common.strong, common.grow]}>
              {quantity} × {product.name}
            </Text>
            <Text style={common.muted}>{money(product.price * quantity)}</Text>
          </View>
        ))}
        {!items.length && <Text style={common.muted}>Your cart is empty.</Text>}
      </ScrollView>
      <View style={common.card}>
        <Text style={[common.strong, common.grow]}>Gift wrap</Text>
        <Switch
          testID="gift-wrap"
          accessibilityLabel="Gift wrap"
          value={giftWrap}
          onValueChange={(on) => void dispatch(giftWrapSet(on))}
        />
      </View>
      <Text style={common.title}>Total {money(total)}</Text>
      <Button testID="check-out" title="Check out" disabled={!items.length} onPress={() => setConfirming(true)} />
      {isConfirming && (
        <ConfirmOrder total={total} onConfirm={() => void placeOrder()} onCancel={() => setConfirming(false)} />
      )}
    </View>
  );
}
