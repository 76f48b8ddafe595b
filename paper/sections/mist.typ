#import "../results.typ": *
#let say = finding.with("mist")

= Mist: certificates on a microcontroller <mist>

Suárez-Albela and colleagues @suarez2018 served JSON over HTTPS from an ESP32 with 13 keys, to a
gateway and to a second ESP32, and found the secp curves cheaper than RSA at every security level.
Our firmware does the same with Mbed TLS, one full TLS 1.2 handshake a request, and checks every
certificate. Without a board, an emulated Cortex-M4 stands in. It talks to OpenSSL or to a second
emulator over real TCP, and the captured frames are put on a virtual timeline of cycles over clock
plus the link's time. It has no accelerator, whereas the paper's server used one for AES, SHA-256
and the two smallest RSA keys. Its joules are modelled from the power profiles of a platform and a
radio, which each caption names.

#unless-recorded("mist")

#say("device") #say("grid") #say("allowance") #say("power")

*Keys.* #say("keys") #say("device-share") The paper does not name its ECDHE curve, so we use both
P-256 and a curve matched to the key (@mist-fig7).
#say("ecdhe") #say("payload")

#exhibit("mist", "fig7")

*The NIST optimisation* is the paper's reason why secp256r1 beat the weaker secp224r1, so we build
the firmware with and without it. #say("nist")

*Message by message.* The firmware counts the cycles and bytes of each message on both sides, and
@mist-messages lines them up with the capture. #say("messages") #say("pairings") #say("first-call")

#exhibit("mist", "messages")
