// marimo's validator, Zod, would try `eval` on every load, against the content security policy.
globalThis.__zod_globalConfig = { jitless: true };
