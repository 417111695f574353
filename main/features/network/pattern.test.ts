import { expect, test } from 'vitest';
import { patternProblem } from './pattern.ts';

test.for([
  '/(a+)+$/',
  '/(a|aa)*b/',
  '/(.*a){20}/',
  '/((a*)b?)+c/',
  String.raw`/\w*\w*!/`,
  '/a.*a.*a.*a.*b/',
  '/(a*)(a*)b/',
  String.raw`/(a)\1/`,
  '/(?=a)/',
  `/${'a?'.repeat(30)}${'a'.repeat(30)}/`,
  `/${'(a|a)'.repeat(30)}b/`,
])('%s could freeze the app', (pattern) => {
  expect(patternProblem(pattern)).toContain('could freeze the app');
});

test.for([
  String.raw`/\/users\/\d+$/`,
  '/(orders|cart)/',
  String.raw`/^https?:\/\/[^/]+\/v\d+\/users\/[^/]+\/posts\/\d+$/`,
  '/api.*orders.*page/',
  '/.*orders.*/',
  '/[0-9a-f]{8}-[0-9a-f]{4}/',
  String.raw`/items(\?.*)?$/`,
  '/(ab)+c/',
  String.raw`/users\/(\d+)\/posts\/(\d+)\/likes\/(\d+)/`,
])('%s is safe', (pattern) => {
  expect(patternProblem(pattern)).toBeUndefined();
});
