package org.millrace.server.http;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/**
 * Where a server listens on the network.
 *
 * @param tls null for plain HTTP, which only loopback may speak
 */
public record TcpPort(InetSocketAddress address, @Nullable SSLContext tls) {
    public TcpPort {
        if (tls == null && !address.getAddress().isLoopbackAddress()) {
            throw new IllegalArgumentException(address + " is not on loopback, so it needs TLS");
        }
    }

    public static TcpPort loopback(int port) {
        return new TcpPort(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), null);
    }

    public int number() {
        return address.getPort();
    }

    /** @param host the name that a certificate is made out to */
    public URI url(String host) {
        String literal = address.getAddress().getHostAddress();
        String loopback = literal.contains(":") ? "[" + literal + "]" : literal;
        return URI.create((tls == null ? "http://" + loopback : "https://" + host) + ":" + number());
    }

    ServerConnector connector(Server server, HttpConfiguration http) {
        ServerConnector connector;
        if (tls == null) {
            connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
        } else {
            SslContextFactory.Server encryption = new SslContextFactory.Server();
            encryption.setSslContext(tls);
            HttpConfiguration https = new HttpConfiguration(http);
            // Checking the name is the client's business. A probe may well ask by address.
            https.addCustomizer(new SecureRequestCustomizer(false));
            connector = new ServerConnector(
                    server, 1, 1, new SslConnectionFactory(encryption, "HTTP/1.1"), new HttpConnectionFactory(https));
        }
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(number());
        return connector;
    }

    @Override
    public String toString() {
        return address.getHostString() + ":" + number();
    }
}
