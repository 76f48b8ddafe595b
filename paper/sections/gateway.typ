#import "../results.typ": *
#let say = finding.with("gateway")

= Gateway: RSA against ECDSA under load <gateway>

Suárez-Albela and colleagues @suarez2017 loaded Apache and nginx on one Orange Pi PC with Siege from
another, metered both boards, and found that an ECDSA certificate about halves the energy of an RSA
one. We run the same servers, load generator and cipher suites over a 100 Mbit link, with one full
TLS 1.2 handshake a request. A cell counts only if every request succeeded with the version, suite
and encoding asked for. The group is pinned to P-256 at both ends and checked in a capture, since
today's OpenSSL would otherwise choose a larger one and hide the certificate's share.

#unless-recorded("gateway")

#say("headline") @gateway-suites sets each platform's ratios beside the paper's. #say("error")

#exhibit("gateway", "suites")

*The paper's own board* is emulated (@silicon), one for each side, and counts the cycles of each
request from its SYN to the next, with the kernel's share. #say("cycles") The emulator's own pace means
nothing, so one client makes a few requests a cell, and mean-value analysis of a closed network gives the
rate for the paper's four cores a board, its clients, a 100 Mbit link and the counted bytes. Nothing is
fitted to the paper. #say("queueing")

#exhibit("gateway", "cycles")

*Timed loads* run between two namespaces or two real boards. #say("recording")

*Work on each side.* The certificate changes one signature at the server and one verification at
the client (@gateway-cpu-time, at 512 B and 32 clients). #say("server-cpu") #say("client-cpu")

*Energy.* Gross energy also charges each side's idle power for as long as the slower side takes, so
it follows throughput (@gateway-fig14), and the busier side sets that. #say("busy") #say("throughput")
#say("total-energy") @gateway-fig11 shows how the suites compare as the payload grows, and
@gateway-table5 sets our values beside the paper's.

#exhibit("gateway", "fig14")
#exhibit("gateway", "table5")

*Compression* trades CPU time for time on the link, so its balance depends on how fast the processor
is and on what waiting costs. #say("gzip")

*Bytes.* #say("bytes") @gateway-table6 has every transaction's bytes and frames. #say("first-call")
