/** Simulated machines have names and no IP addresses, so there is nobody to refuse. */
export const listenForClients = ({ platform }, port, accept) => platform.network.listen({ port }, accept);
