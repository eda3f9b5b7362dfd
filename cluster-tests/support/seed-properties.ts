import fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.TUSKER_TEST_SEED ?? 1) });
