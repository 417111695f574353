import { apiUrl } from './config.json';

export interface Product {
  id: number;
  name: string;
  price: number;
  colour: string;
  description: string;
}

export async function request<Answer>(
  path: string,
  { token, body }: { token?: string; body?: object },
): Promise<Answer> {
  const response = await fetch(apiUrl + path, {
    method: body ? 'POST' : 'GET',
    headers: { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
  });
  const answer = (await response.json()) as Answer & { error?: string };
  if (!response.ok) throw new Error(answer.error ?? `The shop answered ${response.status}.`);
  return answer;
}
