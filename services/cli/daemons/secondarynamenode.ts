import { unsupported } from '../../common/errors.ts';
import type { Command } from '../command.ts';

export const command: Command = () => Promise.reject(unsupported('secondarynamenode is not built yet'));
