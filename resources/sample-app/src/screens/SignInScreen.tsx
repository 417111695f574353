import { useState } from 'react';
import { StyleSheet, Text, TextInput, View } from 'react-native';
import { useDispatch } from 'react-redux';
import { request } from '../api';
import { Button } from '../components/Button';
import { Glass } from '../components/Glass';
import { signedIn } from '../store';
import { colours, common } from '../theme';

export function SignInScreen() {
  const dispatch = useDispatch();
  const [email, setEmail] = useState('');
  const [password, setPassword] = useState('');
  const [problem, setProblem] = useState('');

  async function signIn() {
    try {
      const { token } = await request<{ token: string }>('/session', { body: { email, password } });
      console.log('signed in', { email });
      dispatch(signedIn({ token, email }));
    } catch (error) {
      setProblem((error as Error).message);
    }
  }

  return (
    <View style={[common.page, styles.page]}>
      <Glass colour={colours.accent} size={84} />
      <Text style={common.title}>Glass Shop</Text>
      <Text style={common.muted}>Small things, blown by hand.</Text>
      <TextInput
        testID="email"
        placeholder="Email"
        autoCapitalize="none"
        keyboardType="email-address"
        value={email}
        onChangeText={setEmail}
        style={styles.field}
      />
      <TextInput
        testID="password"
        placeholder="Password"
        secureTextEntry
        value={password}
        onChangeText={setPassword}
        style={styles.field}
      />
      <Button testID="sign-in" title="Sign in" disabled={!email || !password} onPress={() => void signIn()} />
      {problem ? <Text style={common.error}>{problem}</Text> : null}
    </View>
  );
}

const styles = StyleSheet.create({
  page: { paddingTop: 110 },
  field: {
    padding: 14,
    fontSize: 17,
    borderRadius: 14,
    borderWidth: 1,
    borderColor: colours.line,
    color: colours.ink,
    backgroundColor: colours.card,
  },
});
