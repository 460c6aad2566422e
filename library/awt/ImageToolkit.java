package rimage.rt.awt;

import java.awt.Frame;
import java.awt.HeadlessException;
import java.awt.PrintJob;
import java.awt.SystemTray;
import java.awt.TrayIcon;
import java.awt.Window;
import java.awt.datatransfer.Clipboard;
import java.awt.font.TextAttribute;
import java.awt.im.InputMethodHighlight;
import java.awt.im.spi.InputMethodDescriptor;
import java.awt.peer.FramePeer;
import java.awt.peer.KeyboardFocusManagerPeer;
import java.awt.peer.SystemTrayPeer;
import java.awt.peer.TrayIconPeer;
import java.util.Map;
import java.util.Properties;
import sun.awt.LightweightFrame;
import sun.awt.SunToolkit;
import sun.awt.datatransfer.DataTransferer;

/**
 * A toolkit with images, font metrics and an event queue, all of which it inherits. The JDK wraps it in its
 * {@code HeadlessToolkit}, which answers for whatever needs a screen.
 */
final class ImageToolkit extends SunToolkit {
    @Override
    public boolean isTraySupported() {
        return false;
    }

    @Override
    public boolean isDesktopSupported() {
        return false;
    }

    @Override
    public boolean isTaskbarSupported() {
        return false;
    }

    @Override
    protected boolean syncNativeQueue(long timeout) {
        return false;
    }

    @Override
    public void sync() {}

    @Override
    public InputMethodDescriptor getInputMethodAdapterDescriptor() {
        return null;
    }

    @Override
    public DataTransferer getDataTransferer() {
        return null;
    }

    @Override
    public FramePeer createLightweightFrame(LightweightFrame target) {
        throw new HeadlessException();
    }

    @Override
    public TrayIconPeer createTrayIcon(TrayIcon target) {
        throw new HeadlessException();
    }

    @Override
    public SystemTrayPeer createSystemTray(SystemTray target) {
        throw new HeadlessException();
    }

    @Override
    public KeyboardFocusManagerPeer getKeyboardFocusManagerPeer() {
        throw new HeadlessException();
    }

    @Override
    public void grab(Window window) {
        throw new HeadlessException();
    }

    @Override
    public void ungrab(Window window) {
        throw new HeadlessException();
    }

    @Override
    public int getScreenResolution() {
        throw new HeadlessException();
    }

    @Override
    public PrintJob getPrintJob(Frame frame, String title, Properties properties) {
        throw new HeadlessException();
    }

    @Override
    public void beep() {
        throw new HeadlessException();
    }

    @Override
    public Clipboard getSystemClipboard() {
        throw new HeadlessException();
    }

    @Override
    public Map<TextAttribute, ?> mapInputMethodHighlight(InputMethodHighlight highlight) {
        throw new HeadlessException();
    }
}
