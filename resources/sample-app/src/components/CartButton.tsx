import { countOf, useShop } from '../store';
import { Button } from './Button';

export function CartButton({ onPress }: { onPress: () => void }) {
  const count = useShop(countOf);
  return <Button quiet testID="view-cart" title={`Cart (${count})`} onPress={onPress} />;
}
