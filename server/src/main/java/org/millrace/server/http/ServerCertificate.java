package org.millrace.server.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A server's side of TLS. What every client would refuse is an {@link IllegalArgumentException} here. */
public final class ServerCertificate {
    private static final Pattern PKCS8 =
            Pattern.compile("-----BEGIN PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END PRIVATE KEY-----");
    /** The key store never leaves memory. */
    private static final char[] NO_PASSWORD = {};

    private ServerCertificate() {}

    /** Returns the chain if its first certificate is valid today. */
    public static List<X509Certificate> current(List<X509Certificate> chain) {
        Instant from = chain.get(0).getNotBefore().toInstant();
        Instant until = chain.get(0).getNotAfter().toInstant();
        if (Instant.now().isBefore(from) || Instant.now().isAfter(until)) {
            throw new IllegalArgumentException("is valid only from " + from + " to " + until);
        }
        return chain;
    }

    /** @param chain the server's own certificate, and then those that vouch for it */
    public static SSLContext presenting(List<X509Certificate> chain, Path keyFile) throws IOException {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            PrivateKey key = keyOf(chain.get(0).getPublicKey(), keyFile);
            store.setKeyEntry("server", key, NO_PASSWORD, chain.toArray(X509Certificate[]::new));
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, NO_PASSWORD);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (GeneralSecurityException unusable) {
            throw new IllegalArgumentException(
                    "cannot be used with the certificate: " + unusable.getMessage(), unusable);
        }
    }

    private static PrivateKey keyOf(PublicKey certified, Path file) throws IOException, GeneralSecurityException {
        Matcher pem = PKCS8.matcher(Files.readString(file, ISO_8859_1));
        if (!pem.find()) {
            throw new IllegalArgumentException("needs a PKCS #8 key with no passphrase, and " + file
                    + " holds none. `openssl pkey -in OLD -out NEW` converts other keys.");
        }
        String mismatch = "is not the key of the first certificate in the chain";
        try {
            PrivateKey key = KeyFactory.getInstance(certified.getAlgorithm())
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
            if (!arePair(key, certified)) {
                throw new IllegalArgumentException(mismatch);
            }
            return key;
        } catch (InvalidKeySpecException | SignatureException ofAnotherKind) {
            throw new IllegalArgumentException(mismatch, ofAnotherKind);
        }
    }

    private static boolean arePair(PrivateKey key, PublicKey certified) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        signature.update(certified.getEncoded());
        byte[] signed = signature.sign();
        signature.initVerify(certified);
        signature.update(certified.getEncoded());
        return signature.verify(signed);
    }
}
