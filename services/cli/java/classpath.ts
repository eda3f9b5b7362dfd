import { unsupported } from '../../common/errors.ts';
import type { Command } from '../command.ts';

export const command: Command = () => Promise.reject(unsupported('classpath is not built yet'));
