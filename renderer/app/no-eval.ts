import { z } from 'zod';

// The window's policy forbids eval, and reports even zod's test for it.
z.config({ jitless: true });
