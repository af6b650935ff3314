mod network;
mod packets;
mod play;
