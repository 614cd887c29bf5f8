/* Closes refused uploads gently. Closing a socket with unread data resets it, and a client that
 * sends its whole body before it reads would then see a broken pipe in place of our refusal. */
#pragma once

typedef struct Linger Linger;

Linger *linger_start(void);
void linger_stop(Linger *linger);

/* Keeps a duplicate of `socket` for a few seconds, throwing away what arrives on it. */
void linger_add(Linger *linger, int socket);
