import { testHalf } from './oracle';

testHalf(1);
