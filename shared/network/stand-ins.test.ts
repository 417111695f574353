import { expect, test } from 'vitest';
import { toHar } from './har.ts';
import { StandIns } from './stand-ins.ts';

function replaced(...texts) {
  const standIns = new StandIns(texts);
  return texts.map((text) => standIns.replace(text));
}

const PERSON = {
  id: 7,
  name: 'Mira Okafor',
  first_name: 'Mira',
  email: 'mira.o@fastmail.fm',
  phone: '+44 20 7946 0958',
  dateOfBirth: '1984-11-23',
  address: { line1: '14 Larch Row', city: 'Leeds', zip: 40211, geo: { lat: 53.8008 } },
  plan: { name: 'Family' },
  greeting: 'Hello, Mira Okafor!',
};

test("a person's record keeps its shape, and each value has one stand-in", () => {
  const [body, url] = replaced(JSON.stringify(PERSON), '/invite?to=mira.o%40fastmail.fm&lastName=Okafor&page=2');
  expect(body + url).not.toMatch(/mira|okafor|7946|1984|larch|leeds|40211|53\.8/i);
  const person = JSON.parse(body);
  expect(person).toMatchObject({
    id: 7,
    name: 'Alex Doe',
    first_name: 'Alex',
    phone: expect.stringMatching(/^\+\d\d \d\d \d{4} \d{4}$/),
    dateOfBirth: '1990-01-01',
    address: { zip: expect.any(Number) },
    plan: { name: 'Family' },
    greeting: 'Hello, Alex Doe!',
  });
  expect(url).toBe(`/invite?to=${encodeURIComponent(person.email)}&lastName=Doe&page=2`);
});

test.for([
  '{ "id": 12345678901234567890,\n "name": "Blue vase", "price": 1.50, "city": "Leeds", "image": "vase@2x.png" }',
  '{"labels":{"firstName":"First name","phone":"Must have 10 digits"},"mobile":768,"email":"shopper@example.com"}',
  '{"user":{"name":null,"phone":"","cardNumber":"[secret:card-1]"}}',
])('what is not personal stays byte for byte: %s', (text) => {
  expect(replaced(text)).toEqual([text]);
});

test('forms, XML and JSON that was cut are covered', () => {
  const texts = [
    'first_name=Mira&phone=020+7946+0958',
    '<Contact><LastName>Okafor</LastName>',
    '[{"surname":"Okafor","x',
  ];
  expect(replaced(...texts).join()).not.toMatch(/Mira|Okafor|7946/);
});

test('a HAR has stand-ins in bodies, parts, headers and frames', () => {
  const request = {
    url: 'https://api.test/users/mira.o@fastmail.fm',
    method: 'POST',
    time: 0,
    requestHeaders: { from: 'mira.o@fastmail.fm' },
    requestBody: {
      parts: [
        { name: 'lastName', value: 'Okafor' },
        { name: 'note', value: 'a & b' },
      ],
    },
    responseBody: { text: JSON.stringify(PERSON) },
    frames: [{ atMs: 0, text: '{"sender":{"name":"Tomas Brandt"}}' }],
  };
  const har = toHar([request], '1');
  expect(har).not.toMatch(/mira|okafor|tomas/i);
  expect(har).toContain('a & b');
});
