import { NavigationContainer } from '@react-navigation/native';
import { createNativeStackNavigator } from '@react-navigation/native-stack';
import { Provider } from 'react-redux';
import type { Routes } from './routes';
import { CartScreen } from './screens/CartScreen';
import { ProductScreen } from './screens/ProductScreen';
import { ProductsScreen } from './screens/ProductsScreen';
import { SignInScreen } from './screens/SignInScreen';
import { store, useShop } from './store';

const Stack = createNativeStackNavigator<Routes>();

function Screens() {
  const isSignedIn = useShop((state) => Boolean(state.session.token));
  return (
    <Stack.Navigator>
      {isSignedIn ? (
        <>
          <Stack.Screen name="Products" component={ProductsScreen} options={{ title: 'Glass Shop' }} />
          <Stack.Screen name="Product" component={ProductScreen} options={{ title: 'Details' }} />
          <Stack.Screen name="Cart" component={CartScreen} />
        </>
      ) : (
        <Stack.Screen name="SignIn" component={SignInScreen} options={{ headerShown: false }} />
      )}
    </Stack.Navigator>
  );
}

export default function App() {
  return (
    <Provider store={store}>
      <NavigationContainer>
        <Screens />
      </NavigationContainer>
    </Provider>
  );
}
