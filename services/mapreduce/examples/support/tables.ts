// The tables that the join examples share, and the row that a join of the first two gives.
import { Text, struct } from 'tusker';
import { columns, text } from './records.ts';

export const customerLine = columns({ customer: text, name: text });
export const orderLine = columns({ order: text, customer: text, product: text });
export const productLine = columns({ product: text, title: text });

export const CustomerOrder = struct({ name: Text, order: Text, product: Text });
