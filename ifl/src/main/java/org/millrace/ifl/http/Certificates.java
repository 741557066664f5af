package org.millrace.ifl.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Certificates in PEM files. */
public final class Certificates {
    private Certificates() {}

    /** @throws IllegalArgumentException if the file holds none, or anything else */
    public static List<X509Certificate> read(Path file) throws IOException {
        String fault = "needs certificates in PEM form, and " + file + " holds ";
        try {
            List<X509Certificate> all = CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(Files.readAllBytes(file)))
                    .stream()
                    .map(X509Certificate.class::cast)
                    .toList();
            if (all.isEmpty()) {
                throw new IllegalArgumentException(fault + "none");
            }
            return all;
        } catch (CertificateException garbled) {
            throw new IllegalArgumentException(fault + "something else", garbled);
        }
    }

    /** Trusts the servers that show one of the file's certificates, or one signed by it, and no others. */
    public static SSLContext trusting(Path file) throws IOException {
        try {
            KeyStore trusted = KeyStore.getInstance("PKCS12");
            trusted.load(null, null);
            for (X509Certificate certificate : read(file)) {
                trusted.setCertificateEntry(Integer.toString(trusted.size()), certificate);
            }
            TrustManagerFactory checks = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            checks.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, checks.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException unsupported) {
            throw new IOException(unsupported);
        }
    }
}
