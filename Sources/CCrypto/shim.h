#pragma once

#if !__has_include(<openssl/evp.h>)
#error "The trait Encryption needs OpenSSL. On Debian or Ubuntu: apt-get install libssl-dev. On Fedora: dnf install openssl-devel."
#endif
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
