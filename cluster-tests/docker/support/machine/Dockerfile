# A plain Linux machine with Node and sshd, and nothing of Tusker: the tutorial's starting point.
FROM node:26-trixie-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends curl openssh-client openssh-server \
 && apt-get clean && rm -rf /var/lib/apt/lists/* && mkdir -p /run/sshd
CMD ["/usr/sbin/sshd", "-D", "-e"]
