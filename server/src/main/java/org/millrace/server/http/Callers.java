package org.millrace.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import jdk.net.ExtendedSocketOptions;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.millrace.model.access.BearerToken;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.server.events.EventFeed;
import org.millrace.server.identity.LocalAccounts;

/** Establishes who sent an HTTP request: by a token if it has one, else by the unix socket's peer. */
public final class Callers {
    private final LocalAccounts accounts;
    private final EventFeed events;

    public Callers(LocalAccounts accounts, EventFeed events) {
        this.accounts = accounts;
        this.events = events;
    }

    public Identity identify(Context http) {
        Optional<String> token = tokenOf(http);
        if (token.isPresent()) {
            String hash = BearerToken.hash(token.get());
            return events.current()
                    .admission(state -> state.tokens().holder(hash, Instant.now()))
                    .orElseThrow(
                            () -> PbsError.BAD_CREDENTIAL.exception().advising("the token is unknown or has expired"));
        }
        return peerOf(http)
                .map(accounts::identify)
                .orElseThrow(
                        () -> PbsError.BAD_CREDENTIAL.exception().advising("send \"Authorization: Bearer TOKEN\""));
    }

    public boolean isManager(Context http) {
        try {
            Identity caller = identify(http);
            return events.current().config().roleOf(caller) == Role.MANAGER;
        } catch (PbsException stranger) {
            return false;
        }
    }

    /** Registry clients know only basic authentication, so a token may also come as a password. */
    private static Optional<String> tokenOf(Context http) {
        String[] header =
                Objects.toString(http.header("Authorization"), "").strip().split(" +", 2);
        if (header.length < 2) {
            return Optional.empty();
        }
        if (!header[0].equalsIgnoreCase("Basic")) {
            return Optional.of(header[1]);
        }
        try {
            return Optional.of(new String(Base64.getDecoder().decode(header[1]), UTF_8).replaceFirst("^[^:]*:", ""));
        } catch (IllegalArgumentException notBase64) {
            return Optional.of(header[1]);
        }
    }

    private static Optional<String> peerOf(Context http) {
        Object transport = ServletContextRequest.getServletContextRequest(http.req())
                .getConnectionMetaData()
                .getConnection()
                .getEndPoint()
                .getTransport();
        try {
            if (transport instanceof SocketChannel channel
                    && channel.getLocalAddress() instanceof UnixDomainSocketAddress) {
                return Optional.of(channel.getOption(ExtendedSocketOptions.SO_PEERCRED)
                        .user()
                        .getName());
            }
            return Optional.empty();
        } catch (IOException gone) {
            return Optional.empty();
        }
    }
}
