import { unsupported } from '../../common/errors.ts';
import type { Command } from '../command.ts';

export const command: Command = () => Promise.reject(unsupported('jobtracker is not built yet'));
