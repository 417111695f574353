export const SECRET_PREFIX = 'APPGLASS_SECRET_';

/** The `APPGLASS_SECRET_*` variables, under their whole names. */
export type NamedSecrets = Record<string, string>;

/** Windows ignores the case of a variable's name. */
export const isSecretVariable = (name: string): boolean => name.toUpperCase().startsWith(SECRET_PREFIX);

export const secretsIn = (env: NodeJS.ProcessEnv): NamedSecrets =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value = '']) =>
      isSecretVariable(name) ? [[SECRET_PREFIX + name.slice(SECRET_PREFIX.length), value]] : [],
    ),
  );

export const withoutSecrets = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !isSecretVariable(name)));
