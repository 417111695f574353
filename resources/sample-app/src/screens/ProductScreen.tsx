import { Text, View } from 'react-native';
import { useDispatch } from 'react-redux';
import { Button } from '../components/Button';
import { CartButton } from '../components/CartButton';
import { Glass } from '../components/Glass';
import type { ScreenProps } from '../routes';
import { added } from '../store';
import { common, money } from '../theme';

export function ProductScreen({ route, navigation }: ScreenProps<'Product'>) {
  const { product } = route.params;
  const dispatch = useDispatch();
  return (
    <View style={common.page}>
      <View style={{ alignItems: 'center', padding: 20 }}>
        <Glass colour={product.colour} size={250} />
      </View>
      <Text style={common.title}>{product.name}</Text>
      <Text style={common.strong}>{money(product.price)}</Text>
      <Text style={[common.muted, common.grow]}>{product.description}</Text>
      <Button testID="add-to-cart" title="Add to cart" onPress={() => dispatch(added(product))} />
      <CartButton onPress={() => navigation.navigate('Cart')} />
    </View>
  );
}
