// Web storage, with an in-memory substitute where the browser denies access.

const unsavedItems = new Map();

export function readItem(key, area = "localStorage") {
  try {
    return unsavedItems.get(key) ?? window[area].getItem(key) ?? "";
  } catch {
    return "";
  }
}

// Returns whether the value will survive a reload.
export function writeItem(key, value, area = "localStorage") {
  try {
    window[area].setItem(key, value);
    unsavedItems.delete(key);
    return true;
  } catch {
    unsavedItems.set(key, value);
    return false;
  }
}
