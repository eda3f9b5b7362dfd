import type { Token } from '../../common/rpc/token.ts';
import {
  attemptId,
  ContainerTokenIdentifier,
  decodeCredentials,
  encodeCredentials,
  MasterTokenIdentifier,
  NodeTokenIdentifier,
  passwordFor,
  signToken,
  TokenKind,
  type LaunchContext,
  type StartRequest,
} from '../protocol/index.ts';
import type { PlacedContainer } from './application.ts';

export class TokenIssuer {
  /** Shared with the nodes. It cannot sign for an ApplicationMaster. */
  readonly nodeKey: Buffer;
  private readonly masterKey: Buffer;

  constructor(secret: Buffer) {
    this.nodeKey = passwordFor(secret, Buffer.from('node'));
    this.masterKey = passwordFor(secret, Buffer.from('master'));
  }

  masterPassword(identifier: Buffer): Buffer {
    return passwordFor(this.masterKey, identifier);
  }

  containerToken({ identifier }: PlacedContainer): Token {
    return signToken(
      this.nodeKey,
      TokenKind.container,
      ContainerTokenIdentifier.encode(identifier),
      identifier.nodeId,
    );
  }

  nodeToken({ application, attempt, identifier: { nodeId, user } }: PlacedContainer): Token {
    const identifier = NodeTokenIdentifier.encode({
      attemptId: attemptId(application.record.id, attempt),
      nodeId,
      user,
    });
    return signToken(this.nodeKey, TokenKind.node, identifier, nodeId);
  }

  /** The submitted launch context, with the token and the variables that an ApplicationMaster needs. */
  masterLaunch(container: PlacedContainer, submitted: LaunchContext): StartRequest {
    const { id, startTime, maxAttempts } = container.application.record;
    const credentials = decodeCredentials(submitted.tokens);
    const identifier = MasterTokenIdentifier.encode({ attemptId: attemptId(id, container.attempt) });
    credentials.tokens.set('', signToken(this.masterKey, TokenKind.master, identifier, ''));
    const added = {
      APP_SUBMIT_TIME_ENV: String(startTime),
      APPLICATION_WEB_PROXY_BASE: `/proxy/${id}`,
      MAX_APP_ATTEMPTS: String(maxAttempts),
    };
    const environment = [...submitted.environment, ...Object.entries(added)];
    return {
      context: { ...submitted, environment, tokens: encodeCredentials(credentials) },
      token: this.containerToken(container),
    };
  }
}
