import { testHalf } from './oracle';

testHalf(0);
