import { z } from 'zod';

// The viewers' policy forbids eval, and reports even zod's test for it.
z.config({ jitless: true });
