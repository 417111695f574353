import { useEffect, useState } from 'react';
import { ActivityIndicator, FlatList, Pressable, Text, View } from 'react-native';
import { request, type Product } from '../api';
import { CartButton } from '../components/CartButton';
import { Glass } from '../components/Glass';
import type { ScreenProps } from '../routes';
import { useShop } from '../store';
import { common, money } from '../theme';

function ProductRow({ product, onPress }: { product: Product; onPress: () => void }) {
  return (
    <Pressable testID={`product-${product.id}`} accessibilityRole="button" style={common.card} onPress={onPress}>
      <Glass colour={product.colour} size={60} />
      <Text style={[common.strong, common.grow]}>{product.name}</Text>
      <Text style={common.muted}>{money(product.price)}</Text>
    </Pressable>
  );
}

export function ProductsScreen({ navigation }: ScreenProps<'Products'>) {
  const token = useShop((state) => state.session.token);
  const [products, setProducts] = useState<Product[]>();
  const [problem, setProblem] = useState('');

  useEffect(() => {
    request<{ products: Product[] }>('/products', { token }).then(
      (answer) => setProducts(answer.products),
      (error: Error) => setProblem(error.message),
    );
  }, [token]);

  return (
    <View style={common.page}>
      {problem ? <Text style={common.error}>{problem}</Text> : !products && <ActivityIndicator />}
      <FlatList
        testID="products"
        data={products}
        contentContainerStyle={{ gap: 10 }}
        renderItem={({ item }) => (
          <ProductRow product={item} onPress={() => navigation.navigate('Product', { product: item })} />
        )}
      />
      <CartButton onPress={() => navigation.navigate('Cart')} />
    </View>
  );
}
