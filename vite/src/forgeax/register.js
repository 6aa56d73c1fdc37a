// Installs the hook in each Node process that packcook-forgeax starts, however indirectly.
import module from 'node:module';
import { resolve } from './hook.js';

// Only Node 22.15 and later can run a hook without a thread of its own.
if (module.registerHooks) module.registerHooks({ resolve });
else module.register('./hook.js', import.meta.url);
