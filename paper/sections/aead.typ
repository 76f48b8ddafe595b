#import "../results.typ": *
#let say = finding.with("aead")

= Ciphers for bulk data <aead>

Saraiva and colleagues @saraiva2019 timed six authenticated ciphers from Crypto++ on two Android
phones, and read each one's drain from Android's battery statistics. Hardware AES won where it
existed, and ChaCha20-Poly1305 where it did not. We run the same library on packets of 1, 5 and
10 MiB, with a fresh key each time. Key set-up is timed, and key generation is not. The
speeds compared below are for 256-bit keys and 10 MiB. #say("runs") #say("spread")

#unless-recorded("aead")

*Correctness first.* A round trip succeeds even with a wrong cipher, so each code path must give
known answers and reject forgeries before it is timed (@aead-code-paths). #say("faults")

#exhibit("aead", "code-paths")

*With AES instructions.* @aead-fig6 sets this bench beside the ARMv8 phone. #say("stand-in")
#say("hardware")
#say("hardware-chacha") #say("key-size")

#exhibit("aead", "fig6")

*Without them,* the code matters as well as the cipher, so the block ciphers are compared in
portable C++, and vector code is shown apart. ChaCha20-Poly1305 runs whatever code the library
picks, unless it is called portable. The ARMv7 phone has a Cortex-A7, the core that we emulate. Where
that core is recorded, it decides every claim but C1, which needs the AES instructions that it
lacks. Only a real ARM device outranks it. #say("nearest") #say("speck") #say("lea") #say("chacha")

*NEON.* @aead-cycles gives the cycles with and without it. #say("neon") #say("phone")

#exhibit("aead", "cycles")

*Energy.* @aead-table3 gives the cost of the paper's whole test. Modelled joules only restate the
times, because the benchmark keeps one core busy throughout: only a meter can show whether one
cipher draws more power than another.

#exhibit("aead", "table3")
