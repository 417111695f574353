import type { NativeStackScreenProps } from '@react-navigation/native-stack';
import type { Product } from './api';

export type Routes = { SignIn: undefined; Products: undefined; Product: { product: Product }; Cart: undefined };

export type ScreenProps<Name extends keyof Routes> = NativeStackScreenProps<Routes, Name>;
