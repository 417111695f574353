import { configureStore, createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { useSelector } from 'react-redux';
import type { Product } from './api';

const GIFT_WRAP_PRICE = 3;

interface Session {
  token?: string;
  email?: string;
}

const session = createSlice({
  name: 'session',
  initialState: {} as Session,
  reducers: { signedIn: (_state, { payload }: PayloadAction<Session>) => payload },
});

const cart = createSlice({
  name: 'cart',
  initialState: { items: [] as { product: Product; quantity: number }[], giftWrap: false },
  reducers: {
    added(state, { payload: product }: PayloadAction<Product>) {
      const item = state.items.find((candidate) => candidate.product.id === product.id);
      if (item) item.quantity++;
      else state.items.push({ product, quantity: 1 });
    },
    giftWrapSet(state, { payload }: PayloadAction<boolean>) {
      state.giftWrap = payload;
    },
    emptied: () => ({ items: [], giftWrap: false }),
  },
});

export const store = configureStore({ reducer: { session: session.reducer, cart: cart.reducer } });
export const { signedIn } = session.actions;
export const { added, giftWrapSet, emptied } = cart.actions;

type State = ReturnType<typeof store.getState>;
export const useShop = useSelector.withTypes<State>();
export const countOf = (state: State) => state.cart.items.reduce((count, { quantity }) => count + quantity, 0);
export const totalOf = ({ cart: { items, giftWrap } }: State) =>
  items.reduce((sum, { product, quantity }) => sum + product.price * quantity, giftWrap ? GIFT_WRAP_PRICE : 0);
