import type { Lab } from 'tusker';
import { asText, scatter } from '../sample-data.ts';

const NAMES = ['Ada', 'Bao', 'Chen', 'Dara', 'Emil', 'Fang', 'Gita', 'Hana'];

const customers = NAMES.map((name, index) => ({ id: `c${index}`, name }));

/** The last customer has ordered nothing. */
const orders = Array.from({ length: 60 }, (_, index) => ({
  id: `o${index}`,
  customer: customers[scatter(index, customers.length - 1)],
  amount: 1 + scatter(index + 100, 1500),
}));

const amountsOf = (id: string): number[] =>
  orders.filter(({ customer }) => customer.id === id).map(({ amount }) => amount);

export default {
  title: { en: 'Sorting and joins', zh: '排序与连接' },
  async setUp(bench) {
    await bench.put('customers', asText(customers.map(({ id, name }) => `${id}\t${name}`)));
    await bench.put(
      'orders',
      asText(orders.map(({ id, customer, amount }) => `${id}\t${customer.id}\t${amount}`)),
    );
  },
  checks: [
    {
      id: 'total-sort',
      title: {
        en: 'Three part files, read in turn, are sorted by amount',
        zh: '三个结果文件依次读来按金额有序',
      },
      hint: {
        en: 'Give each reducer a range of keys with totalOrderPartitioner.',
        zh: '用 totalOrderPartitioner 给每个 reducer 分配一段键的范围。',
      },
      async verify(bench) {
        await bench.expectOutput(
          'sorted',
          orders.map(({ id, amount }) => `${amount}\t${id}`),
        );
        const parts = (await bench.parts('sorted')).filter((lines) => lines.length > 0);
        const amounts = parts.flat().map((line) => parseInt(line));
        return parts.length === 3 && amounts.every((amount, index) => amount >= (amounts[index - 1] ?? 0));
      },
    },
    {
      id: 'secondary-sort',
      title: {
        en: "Each customer's amounts are on one line, largest first",
        zh: '每位顾客的金额排成一行，从大到小',
      },
      hint: {
        en: 'Sort by customer and descending(amount), but partition and group by the customer alone.',
        zh: '按顾客和 descending(金额) 排序，但只按顾客分区和分组。',
      },
      verify: (bench) =>
        bench.expectOutput(
          'ranked',
          customers.slice(0, -1).map(
            ({ id }) =>
              `${id}\t${amountsOf(id)
                .sort((a, b) => b - a)
                .join(' ')}`,
          ),
        ),
    },
    {
      id: 'join',
      title: { en: "Each customer's name has a total", zh: '每位顾客的姓名都对应一个总金额' },
      hint: {
        en: 'Both sides must write the customer as the key. Someone with no order has a total of 0.',
        zh: '两侧都要以顾客编号为键。没有订单的顾客，总金额为 0。',
      },
      verify: (bench) =>
        bench.expectOutput(
          'totals',
          customers.map(
            ({ id, name }) => `${name}\t${amountsOf(id).reduce((sum, amount) => sum + amount, 0)}`,
          ),
        ),
    },
  ],
} satisfies Lab;
